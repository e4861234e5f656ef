import QtQuick
import "theme.js" as Theme

Page {
    readonly property var home: root.view.home
    title: "Home"
    corner: Label { objectName: "date"; x: -width; y: 16; text: root.view.date; color: Theme.soft }

    Card {
        height: 236
        gradient: Gradient { GradientStop { position: 0; color: "#16453F" } GradientStop { position: 1; color: "#15263A" } }
        Label { x: 20; y: 20; text: "Net worth"; color: "#A9D8CB" }
        Label { objectName: "net-worth"; x: 20; y: 42; text: home.worth; size: 42; strong: true }
        Label { id: growth; objectName: "growth"; x: 20; y: 98; text: home.growth; strong: true; color: Theme.tone(text) }
        Label { x: 26 + Math.ceil(growth.width); y: 98; text: "this level"; color: "#A9D8CB" }
        Chart { x: 20; y: 132; width: 360; height: 74; values: home.index }
        Label { x: 20; y: 208; text: "Market index, past month"; size: 12; color: Theme.soft }
    }
    Row {
        spacing: 12
        Tile { key: "day"; name: "Day"; figure: home.day; width: 110 }
        Tile { key: "days-left"; name: "Days left"; figure: home.left; width: 110 }
        Tile { key: "cash"; name: "Cash"; figure: home.cash; width: 156 }
    }
    Card {
        height: 100
        Label { objectName: "level"; x: 20; y: 17; text: home.level; size: 16; strong: true }
        Stars { x: 314; y: 16; earned: home.stars }
        Rectangle {
            x: 20; y: 49; width: 360; height: 8; radius: 4; color: Theme.raised
            Rectangle { width: Math.round(360 * home.progress); height: 8; radius: 4; color: Theme.gold }
        }
        Label {
            objectName: "goal"; x: 20; y: 68; size: 13; color: Theme.soft
            text: (home.stars < 3 ? "Next star at " : "Top target reached: ") + home.goal
        }
    }
    Button {
        objectName: "next-day"; label: home.over ? "Level complete" : "Next day"; enabled: !home.over
        onClicked: root.act("next-day")
    }
    Heading { text: "Watchlist" }
    Quotes { stocks: home.watch }
}
