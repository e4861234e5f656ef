import QtQuick
import "theme.js" as Theme

Page {
    readonly property var trades: root.view.activity.trades
    title: "Activity"

    Row {
        spacing: 12
        Tile { key: "trades"; name: "Trades"; figure: trades.length }
        Tile { key: "average-sale"; name: "Average sale"; figure: root.view.activity.average }
    }
    Heading { text: "History" }
    Empty { visible: !trades.length; icon: "clock"; title: "No trades yet"; hint: "Your orders will be listed here." }
    List {
        visible: trades.length > 0
        Repeater {
            model: trades
            Item {
                readonly property bool bought: modelData.side === "Buy"
                width: 400; height: 70
                Badge { x: 16; y: 13; icon: bought ? "plus" : "minus"; colour: bought ? Theme.up : Theme.gold }
                Label { x: 72; y: 15; text: modelData.title; size: 16; strong: true }
                Label { x: 72; y: 38; text: modelData.detail; size: 13; color: Theme.soft }
                Label { objectName: "trade-" + (trades.length - index); x: 384 - width; y: 25; text: modelData.total; size: 16; strong: true }
            }
        }
    }
}
