import QtQuick
import "theme.js" as Theme

Page {
    title: "Levels"

    Repeater {
        model: root.view.levels
        Tappable {
            objectName: "level-" + modelData.number; label: modelData.name; width: 400; height: 164
            onClicked: root.act("level", index)
            Card { height: 164; border.color: Theme.up; border.width: modelData.playing ? 1.5 : 0 }
            Badge { x: 20; y: 20; letter: modelData.number; colour: [Theme.up, Theme.gold, "#FF8FB1", "#B79CFF"][index] }
            Label { kind: ""; x: 76; y: 20; text: modelData.name; size: 18; strong: true }
            Label { x: 76; y: 45; text: modelData.days + " · " + modelData.cash; size: 13; color: Theme.soft }
            Icon { x: 360; y: 30; name: "next"; colour: Theme.soft }
            Label { x: 20; y: 82; width: 360; wrapMode: Text.Wrap; text: modelData.story; size: 13; color: Theme.soft }
            Stars { x: 20; y: 122; earned: modelData.stars }
            Label { visible: modelData.playing; x: 380 - width; y: 124; text: "In progress"; size: 14; strong: true; color: Theme.up }
        }
    }
}
