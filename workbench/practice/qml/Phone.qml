import QtQuick
import "theme.js" as Theme

Rectangle {
    id: root
    required property var phone
    required property int shift
    property var view
    property bool running
    property bool front
    readonly property string screen: running ? view.screen : ""

    function act(action, detail) { phone.act(action, String(detail ?? "")) }

    // Any item with a `kind` is an element, wherever scrolling has put it.
    function elements(item) {
        if (!item.visible || item.text === "" && item.kind === "StaticText")
            return []
        const children = [].concat(...Array.from(item.children).map(elements))
        if (!item.kind)
            return children
        const at = item.mapToItem(root, 0, 0)
        return [{
            type: item.kind, label: item.label ?? "", value: item.value ?? "", id: item.objectName,
            enabled: item.enabled, frame: [at.x, at.y, item.width, item.height].map(Math.round), children: children
        }]
    }
    function describe() { return JSON.stringify(elements(root)[0]) }

    readonly property string kind: "Application"
    readonly property string label: front ? "Paper Bull" : "Home Screen"
    width: 440; height: 956; color: Theme.night

    Loader { anchors.fill: parent; visible: root.front; source: root.screen ? root.screen + ".qml" : "" }
    Loader { anchors.fill: parent; source: root.front ? "" : "Springboard.qml" }

    Label { kind: ""; x: 58; y: 22; text: "9:41"; size: 17; strong: true }
    Rectangle { x: 157; y: 14; width: 126; height: 37; radius: 19; color: "black" }
    Repeater {
        model: 4
        Rectangle { x: 338 + 5 * index; y: 38 - height; width: 3; height: 5 + 2 * index; radius: 1; color: Theme.text }
    }
    Rectangle {
        x: 368; y: 26; width: 26; height: 13; radius: 4; color: "transparent"; border.color: Theme.soft
        Rectangle { x: 2; y: 2; width: 22; height: 9; radius: 2; color: Theme.text }
        Rectangle { x: 27; y: 4; width: 2; height: 5; radius: 1; color: Theme.soft }
    }
    Rectangle { x: 145; y: 943; width: 150; height: 5; radius: 3; color: Theme.text }
}
