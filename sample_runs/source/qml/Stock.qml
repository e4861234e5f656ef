import QtQuick
import "theme.js" as Theme

Page {
    readonly property var stock: root.view.stock
    title: stock.symbol

    Card {
        height: 376
        Badge { x: 20; y: 20; colour: stock.colour; letter: stock.symbol[0] }
        Label { objectName: "company"; x: 76; y: 21; text: stock.name; size: 17; strong: true }
        Label { x: 76; y: 45; text: stock.sector; size: 13; color: Theme.soft }
        Label { objectName: "price"; x: 20; y: 82; text: stock.price; size: 42; strong: true }
        Label { objectName: "change"; x: 20; y: 138; text: stock.change + " today"; strong: true; color: Theme.tone(text) }
        Repeater { model: 3; Rectangle { x: 20; y: 196 + 60 * index; width: 360; height: 1; color: Theme.line } }
        Chart { x: 20; y: 180; width: 360; height: 156; values: stock.closes; colour: stock.colour }
        Label { x: 20; y: 344; text: "Six weeks ago"; size: 12; color: Theme.soft }
        Label { x: 380 - width; y: 344; text: "Today"; size: 12; color: Theme.soft }
    }
    Heading { text: "Key figures" }
    List {
        Fact { key: "owned"; name: "Shares you own"; figure: stock.owned }
        Fact { key: "previous-close"; name: "Previous close"; figure: stock.previous }
        Fact { key: "high"; name: "Six-week high"; figure: stock.high }
        Fact { key: "low"; name: "Six-week low"; figure: stock.low }
        Fact { key: "listed"; name: "Listed in"; figure: stock.listed }
    }
    buttons: [
        Button { objectName: "sell"; label: "Sell"; width: 194; quiet: true; enabled: stock.owned > 0; onClicked: root.act("order", label) },
        Button { objectName: "buy"; label: "Buy"; width: 194; onClicked: root.act("order", label) }
    ]
}
