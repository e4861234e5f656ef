import QtQuick
import "theme.js" as Theme

Card {
    id: tile
    property string key
    property string name
    property string figure
    width: 194; height: 80
    Label { x: 18; y: 15; text: tile.name; size: 13; color: Theme.soft }
    Label { objectName: tile.key; x: 18; y: 37; text: tile.figure; size: 21; strong: true }
}
