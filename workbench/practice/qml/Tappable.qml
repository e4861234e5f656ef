import QtQuick

MouseArea {
    property string kind: "Button"
    property string label
    property string value
}
