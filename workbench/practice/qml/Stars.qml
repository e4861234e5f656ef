import QtQuick
import "theme.js" as Theme

Row {
    id: stars
    property int count: 3
    property int earned
    property int size: 20
    spacing: 3
    Repeater {
        model: stars.count
        Icon { name: "star"; size: stars.size; filled: true; colour: index < stars.earned ? Theme.gold : "#38435F" }
    }
}
