import QtQuick
import QtQuick.Shapes
import "theme.js" as Theme

Item {
    id: icon
    property string name
    property int size: 24
    property color colour: Theme.text
    property bool filled
    width: size; height: size
    Shape {
        width: 24; height: 24; scale: icon.size / 24; transformOrigin: Item.TopLeft; antialiasing: true
        ShapePath {
            strokeColor: icon.colour; strokeWidth: 2; fillColor: icon.filled ? icon.colour : "transparent"
            capStyle: ShapePath.RoundCap; joinStyle: ShapePath.RoundJoin
            PathSvg { path: Theme.icons[icon.name] ?? "" }
        }
    }
}
