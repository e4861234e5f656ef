import QtQuick
import "theme.js" as Theme

Text {
    property string kind: "StaticText"
    property string label: text
    property int size: 15
    property bool strong
    color: Theme.text
    textFormat: Text.PlainText
    font.family: "Inter"
    font.pixelSize: size
    font.weight: strong ? Font.DemiBold : Font.Normal
    font.letterSpacing: size > 24 ? -size / 40 : 0
    font.hintingPreference: Font.PreferNoHinting
}
