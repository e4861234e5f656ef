import QtQuick

Label { kind: "Heading"; size: 18; strong: true; height: 32; verticalAlignment: Text.AlignBottom }
