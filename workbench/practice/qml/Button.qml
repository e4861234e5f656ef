import QtQuick
import "theme.js" as Theme

Tappable {
    id: button
    property bool quiet
    property string icon
    width: 400; height: 56
    Rectangle { anchors.fill: parent; radius: Math.min(width, height) / 2; color: button.quiet || !button.enabled ? Theme.raised : Theme.up }
    Icon { anchors.centerIn: parent; name: button.icon; size: 22; colour: button.enabled ? Theme.text : Theme.faint }
    Label {
        kind: ""; anchors.centerIn: parent; visible: !button.icon
        text: button.label; size: 17; strong: true; color: !button.enabled ? Theme.faint : button.quiet ? Theme.text : Theme.ink
    }
}
