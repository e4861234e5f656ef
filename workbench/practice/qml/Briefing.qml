import QtQuick
import "theme.js" as Theme

Page {
    readonly property var level: root.view.briefing
    title: "Briefing"

    Card {
        height: 216
        gradient: Gradient { GradientStop { position: 0; color: "#33306B" } GradientStop { position: 1; color: "#1A2140" } }
        Badge { x: 20; y: 20; icon: "Levels"; colour: "#C9B8FF" }
        Repeater {
            model: [22, 38, 30, 54, 46, 72]
            Rectangle { x: 252 + 22 * index; y: 92 - height; width: 16; height: modelData; radius: 5; color: Qt.alpha("#B79CFF", 0.2 + 0.12 * index) }
        }
        Label { x: 20; y: 86; text: "Level " + level.number; size: 14; strong: true; color: "#C9B8FF" }
        Label { objectName: "level"; x: 20; y: 106; text: level.name; size: 32; strong: true }
        Label { x: 20; y: 154; width: 300; wrapMode: Text.Wrap; lineHeight: 1.1; text: level.story; color: "#C3C9E6" }
    }
    Row {
        spacing: 12
        Tile { key: "starting-cash"; name: "Starting cash"; figure: level.cash }
        Tile { key: "length"; name: "Time limit"; figure: level.days }
    }
    Heading { text: "How to play" }
    List {
        Repeater {
            model: [
                ["Market", "Pick your stocks", "Buy and sell as often as you like."],
                ["clock", "Move the clock", "Prices change when you end the day."],
                ["star", "Earn your stars", "Grow your net worth before time runs out."]
            ]
            Item {
                width: 400; height: 66
                Badge { x: 16; y: 11; icon: modelData[0]; colour: "#B79CFF" }
                Label { x: 72; y: 13; text: modelData[1]; size: 16; strong: true }
                Label { x: 72; y: 36; text: modelData[2]; size: 13; color: Theme.soft }
            }
        }
    }
    Heading { text: "Star targets" }
    Row {
        spacing: 11
        Repeater {
            model: level.targets
            Card {
                readonly property int stars: index + 1
                width: 126; height: 244
                Stars { y: 28; anchors.horizontalCenter: parent.horizontalCenter; count: stars; earned: stars; size: 28 }
                Rectangle { x: 39; y: 188 - height; width: 48; height: 32 * stars; radius: 10; color: Qt.alpha(Theme.gold, 0.3 * stars) }
                Label {
                    objectName: "star-threshold-" + stars; y: 204; anchors.horizontalCenter: parent.horizontalCenter
                    text: stars + "★ " + modelData; size: 16; strong: true
                }
            }
        }
    }
    buttons: Button {
        objectName: "start"; label: level.warned ? "Discard my game and start" : "Start level"
        onClicked: root.act("start")
    }
}
