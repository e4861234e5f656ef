import QtQuick
import "theme.js" as Theme

List {
    property alias stocks: rows.model
    visible: rows.count > 0
    Repeater {
        id: rows
        Tappable {
            readonly property string key: modelData.symbol
            readonly property color tone: Theme.tone(modelData.change)
            objectName: "stock-" + key; label: modelData.name; width: 400; height: 70
            onClicked: root.act("stock", key)
            Rectangle { visible: index > 0; x: 72; width: 312; height: 1; color: Theme.line }
            Badge { x: 16; y: 13; colour: modelData.colour; letter: key[0] }
            Label { objectName: "symbol-" + key; x: 72; y: 15; text: key; size: 16; strong: true }
            Label { kind: ""; x: 72; y: 38; text: modelData.name; size: 13; color: Theme.soft }
            Chart { x: 226; y: 22; width: 62; height: 28; values: modelData.closes; colour: tone; shaded: false }
            Label { objectName: "price-" + key; x: 384 - width; y: 12; text: modelData.price; size: 16; strong: true }
            Rectangle {
                x: 384 - width; y: 36; width: 62; height: 22; radius: 7; color: Qt.alpha(tone, 0.16)
                Label {
                    objectName: "change-" + key; text: modelData.change; color: tone; size: 13; strong: true
                    x: 5; y: 3; width: 52; horizontalAlignment: Text.AlignHCenter
                    wrapMode: root.view.fixed ? Text.NoWrap : Text.WrapAnywhere
                    fontSizeMode: root.view.fixed ? Text.HorizontalFit : Text.FixedSize; minimumPixelSize: 10
                }
            }
        }
    }
}
