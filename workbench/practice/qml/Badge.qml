import QtQuick

Rectangle {
    id: badge
    property color colour
    property string letter
    property string icon
    width: 44; height: 44; radius: 14; color: Qt.alpha(colour, 0.17)
    Label { kind: ""; anchors.centerIn: parent; text: badge.letter; size: 19; strong: true; color: badge.colour }
    Icon { anchors.centerIn: parent; name: badge.icon; size: 22; colour: badge.colour }
}
