import QtQuick
import "theme.js" as Theme

Rectangle {
    gradient: Gradient { GradientStop { position: 0; color: "#1B2550" } GradientStop { position: 1; color: "#0F4A4A" } }
    Tappable {
        objectName: "app-icon"; label: "Paper Bull"; x: 28; y: 92 + root.shift; width: 80; height: 92
        onClicked: root.phone.tap_icon()
        Rectangle {
            x: 6; width: 68; height: 68; radius: 16; color: Theme.up
            Icon { anchors.centerIn: parent; name: "Market"; size: 42; colour: Theme.ink }
        }
        Label { kind: ""; y: 74; anchors.horizontalCenter: parent.horizontalCenter; text: parent.label; size: 13 }
    }
}
