import QtQuick
import "theme.js" as Theme

Rectangle { width: 400; radius: 22; color: Theme.card }
