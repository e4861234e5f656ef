import QtQuick
import "theme.js" as Theme

Tappable {
    id: field
    property alias input: input
    property int inset: 16
    signal edited(string text)
    kind: "TextField"
    onClicked: { input.forceActiveFocus(); input.cursorPosition = input.length }
    Rectangle {
        anchors.fill: parent; radius: 16; color: Theme.raised
        border.color: Theme.up; border.width: input.activeFocus ? 1.5 : 0
    }
    Label {
        kind: ""; x: field.inset; anchors.verticalCenter: parent.verticalCenter
        visible: !input.text; text: field.label; size: 16; color: Theme.soft
    }
    TextInput {
        id: input
        x: field.inset; width: parent.width - x - 16; anchors.verticalCenter: parent.verticalCenter
        text: field.value; color: Theme.text; maximumLength: 24; activeFocusOnPress: false
        font.family: "Inter"; font.pixelSize: 16; font.hintingPreference: Font.PreferNoHinting
        // The stock cursor blinks, and no two screenshots would agree.
        cursorDelegate: Rectangle { width: 2; color: Theme.up; visible: input.activeFocus }
        onTextEdited: field.edited(text)
        onAccepted: focus = false
        MouseArea { anchors.fill: parent; onClicked: mouse => field.clicked(mouse) }
    }
}
