import QtQuick
import "theme.js" as Theme

Page {
    readonly property var order: root.view.order
    title: order.side + " " + root.view.stock.symbol

    Card {
        height: 232
        Label { y: 22; anchors.horizontalCenter: parent.horizontalCenter; text: "Number of shares"; color: Theme.soft }
        Button {
            objectName: "fewer"; label: "Fewer"; icon: "minus"; quiet: true; x: 36; y: 70; width: 56
            enabled: order.shares > 1; onClicked: root.act("shares", order.shares - 1)
        }
        Field {
            objectName: "shares"; label: "Shares"; value: order.shares || ""; x: 112; y: 58; width: 176; height: 80
            input { font.pixelSize: 42; font.weight: Font.DemiBold; horizontalAlignment: Text.AlignHCenter }
            input.validator: RegularExpressionValidator { regularExpression: /([1-9][0-9]{0,3})?/ }
            onEdited: text => root.act("shares", text)
        }
        Button {
            objectName: "more"; label: "More"; icon: "plus"; quiet: true; x: 308; y: 70; width: 56
            onClicked: root.act("shares", order.shares + 1)
        }
        Repeater {
            model: ["5", "10", "25", "Max"]
            Button {
                objectName: "shares-" + label.toLowerCase(); label: modelData; quiet: true
                x: 20 + 92 * index; y: 166; width: 84; height: 46
                onClicked: root.act("shares", label === "Max" ? order.most : label)
            }
        }
    }
    Heading { text: "Summary" }
    List {
        Fact { key: "price"; name: "Price per share"; figure: root.view.stock.price }
        Fact { key: "total"; name: "Order total"; figure: order.total; colour: Theme.up }
        Fact { key: "cash"; name: "Cash now"; figure: order.cash }
        Fact { key: "cash-after"; name: "Cash afterwards"; figure: order.after }
    }
    Label {
        objectName: "notice"; x: 20; size: 14; color: order.refusal ? Theme.down : Theme.soft
        text: order.refusal || "Orders fill at once, at today’s price."
    }
    buttons: Button {
        objectName: "confirm"; label: "Confirm order"; enabled: order.shares > 0 && !order.refusal
        onClicked: root.act("confirm")
    }
}
