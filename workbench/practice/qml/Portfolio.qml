import QtQuick
import "theme.js" as Theme

Page {
    readonly property var holdings: root.view.portfolio.holdings
    title: "Portfolio"
    corner: Button {
        objectName: "activity"; label: "Activity"; icon: "clock"; quiet: true; x: -44; width: 44; height: 44
        onClicked: root.act("activity")
    }

    Card {
        height: 232
        Label { x: 20; y: 20; text: "Net worth"; color: Theme.soft }
        Label { objectName: "net-worth"; x: 20; y: 42; text: root.view.home.worth; size: 36; strong: true }
        Rectangle {
            x: 20; y: 104; width: 360; height: 12; radius: 6; color: "#38435F"
            Row {
                Repeater {
                    model: holdings
                    Rectangle { width: Math.floor(360 * modelData.part); height: 12; radius: 6; color: modelData.colour }
                }
            }
        }
        Fact { y: 130; key: "invested"; name: "Invested"; figure: root.view.portfolio.invested }
        Fact { y: 174; key: "cash"; name: "Cash"; figure: root.view.home.cash }
    }
    Heading { text: "Holdings" }
    Empty { visible: !holdings.length; icon: "Portfolio"; title: "Nothing here yet"; hint: "Buy your first stock in the Market." }
    Repeater {
        model: holdings
        Tappable {
            readonly property string symbol: modelData.symbol
            objectName: "holding-" + symbol; label: modelData.name; width: 400; height: 176
            onClicked: root.act("stock", symbol)
            Card { height: 176 }
            Badge { x: 20; y: 18; colour: modelData.colour; letter: symbol[0] }
            Label { x: 76; y: 20; text: symbol; size: 16; strong: true }
            Label {
                objectName: "position-" + symbol; x: 76; y: 43; size: 13; color: Theme.soft
                text: modelData.shares + (modelData.shares === 1 ? " share at " : " shares at ") + modelData.price
            }
            Label { objectName: "value-" + symbol; x: 380 - width; y: 28; text: modelData.value; size: 19; strong: true }
            Rectangle { x: 20; y: 77; width: 360; height: 1; color: Theme.line }
            Fact { y: 82; key: "cost-" + symbol; name: "You paid"; figure: modelData.cost }
            Fact { y: 122; key: "gain-" + symbol; name: "Gain or loss"; figure: modelData.gain; colour: Theme.tone(figure) }
        }
    }
}
