import QtQuick

Card {
    default property alias rows: column.data
    height: column.height + 12
    Column { id: column; y: 6; width: parent.width }
}
