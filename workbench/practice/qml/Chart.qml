import QtQuick
import QtQuick.Shapes
import "theme.js" as Theme

Shape {
    id: chart
    property var values: []
    property color colour: Theme.up
    property bool shaded: true
    readonly property var points: {
        const all = Array.from(values), low = Math.min(...all), range = Math.max(...all) - low || 1
        const step = width / (all.length - 1)
        return all.map((each, at) => Qt.point(at * step, height * (0.9 - 0.85 * (each - low) / range)))
    }
    antialiasing: true
    ShapePath {
        strokeColor: "transparent"
        fillGradient: LinearGradient {
            y2: chart.height
            GradientStop { position: 0; color: Qt.alpha(chart.colour, chart.shaded ? 0.3 : 0) }
            GradientStop { position: 1; color: Qt.alpha(chart.colour, 0) }
        }
        PathPolyline { path: [...chart.points, Qt.point(chart.width, chart.height), Qt.point(0, chart.height)] }
    }
    ShapePath {
        strokeColor: chart.colour; strokeWidth: chart.shaded ? 2.5 : 1.5; fillColor: "transparent"
        capStyle: ShapePath.RoundCap; joinStyle: ShapePath.RoundJoin
        PathPolyline { path: chart.points }
    }
}
