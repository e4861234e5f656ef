import QtQuick
import "theme.js" as Theme

Card {
    id: empty
    property string icon
    property string title
    property string hint
    height: 184
    Badge { x: 178; y: 34; icon: empty.icon; colour: Theme.up }
    Label { y: 94; anchors.horizontalCenter: parent.horizontalCenter; text: empty.title; size: 17; strong: true }
    Label { y: 122; anchors.horizontalCenter: parent.horizontalCenter; text: empty.hint; size: 14; color: Theme.soft }
}
