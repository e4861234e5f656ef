import QtQuick
import "theme.js" as Theme

// A title, a column that scrolls, and the tabs or the page's own buttons fixed over the foot of it.
Item {
    id: page
    property string title
    property alias corner: corner.data
    property alias buttons: buttons.data
    default property alias content: column.data
    readonly property bool isTab: root.view.tab !== ""

    // A drag and no momentum, so that a swipe always moves the same distance.
    Tappable {
        kind: "ScrollView"; objectName: "scroll"
        y: 124 + root.shift; width: 440; height: 956 - y; clip: true
        drag {
            target: column; axis: Drag.YAxis; filterChildren: true; smoothed: false; threshold: 8
            maximumY: 0; minimumY: Math.min(0, height - column.height - 124)
        }
        Column {
            id: column
            x: 20; width: 400; spacing: 12
            onHeightChanged: y = Math.max(y, parent.drag.minimumY)
        }
    }

    // Qt's software renderer still draws a Shape that is wholly outside its clip.
    Rectangle { width: 440; height: 124 + root.shift; color: Theme.night }
    Button {
        objectName: "back"; label: "Back"; icon: "back"; quiet: true; visible: !page.isTab
        x: 20; y: 66 + root.shift; width: 44; height: 44
        onClicked: root.act("back")
    }
    Label {
        kind: "Heading"; objectName: "title"; text: page.title; strong: true; size: page.isTab ? 32 : 18
        x: page.isTab ? 20 : Math.round(220 - width / 2); y: Math.round(88 + root.shift - height / 2)
    }
    Item { id: corner; x: 420; y: 66 + root.shift }

    Tappable {
        kind: page.isTab ? "TabBar" : "Toolbar"; visible: page.isTab || buttons.children.length > 0
        y: page.isTab ? 868 : 852; width: 440; height: 956 - y
        Rectangle { anchors.fill: parent; color: "#111727" }
        Rectangle { width: 440; height: 1; color: Theme.line }
        Row { id: buttons; x: 20; y: 16; spacing: 12 }
        Repeater {
            model: page.isTab ? ["Home", "Market", "Portfolio", "News", "Levels"] : []
            Tappable {
                readonly property color tone: value ? Theme.up : Theme.soft
                objectName: "tab-" + modelData.toLowerCase(); label: modelData
                value: root.view.tab === modelData ? "Selected" : ""
                x: 10 + 84 * index; y: 4; width: 84; height: 56
                onClicked: root.act("tab", modelData)
                Icon { x: 30; y: 8; name: modelData; colour: tone }
                Label { kind: ""; y: 36; anchors.horizontalCenter: parent.horizontalCenter; text: label; label: modelData; size: 11; strong: true; color: tone }
            }
        }
    }
}
