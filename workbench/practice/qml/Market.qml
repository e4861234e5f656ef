import QtQuick
import "theme.js" as Theme

Page {
    readonly property int count: root.view.market.length
    title: "Market"
    corner: Label { objectName: "count"; x: -width; y: 16; text: count + (count === 1 ? " stock" : " stocks"); color: Theme.soft }

    Field {
        objectName: "search"; label: "Search companies"; value: root.view.query; width: 400; height: 48; inset: 46
        onEdited: text => root.act("search", text)
        Icon { x: 15; y: 14; name: "search"; size: 20; colour: Theme.soft }
    }
    Quotes { stocks: root.view.market }
    Empty { visible: !count; icon: "search"; title: "No matches"; hint: "Try a company’s name or its symbol." }
}
