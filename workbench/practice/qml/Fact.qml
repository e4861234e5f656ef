import QtQuick
import "theme.js" as Theme

Item {
    id: fact
    property string key
    property string name
    property string figure
    property color colour: Theme.text
    width: 400; height: 46
    Label { x: 20; y: 14; text: fact.name; color: Theme.soft }
    Label { objectName: fact.key; x: 380 - width; y: 13; text: fact.figure; size: 16; strong: true; color: fact.colour }
}
