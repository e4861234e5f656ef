.pragma library

var night = "#0C111D", card = "#171E2F", raised = "#232C43", line = "#262F46"
var text = "#F3F6FC", soft = "#97A3BC", faint = "#66738F"
var up = "#45E0A8", down = "#FF7A8A", gold = "#FFC857", ink = "#06231A"

// Outlines on a 24 point grid.
var icons = {
    Home: "M4 11 L12 4 L20 11 V20 H14.5 V14.5 H9.5 V20 H4 Z",
    Market: "M3 17 L9 11 L13 15 L21 7 M15.5 7 H21 V12.5",
    Portfolio: "M11 5 A8 8 0 1 0 19 13 H11 Z M14.5 2.8 A8 8 0 0 1 21.2 9.5 H14.5 Z",
    News: "M4 5 H20 V19 H4 Z M8 9 H16 M8 12 H16 M8 15 H12",
    Levels: "M6 21 V4 H19 L16 8.5 L19 13 H6",
    back: "M14.5 5 L7.5 12 L14.5 19",
    next: "M9.5 6 L15.5 12 L9.5 18",
    search: "M4 10.5 A6.5 6.5 0 1 0 17 10.5 A6.5 6.5 0 1 0 4 10.5 M15.5 15.5 L20.5 20.5",
    clock: "M3.5 12 A8.5 8.5 0 1 0 20.5 12 A8.5 8.5 0 1 0 3.5 12 M12 7.5 V12 L15 14",
    plus: "M12 5 V19 M5 12 H19",
    minus: "M5 12 H19",
    bolt: "M13.5 3 L5 13.5 H11.5 L10.5 21 L19 10.5 H12.5 Z",
    star: "M12 3 L14.7 8.8 L21 9.6 L16.4 14 L17.6 20.3 L12 17.2 L6.4 20.3 L7.6 14 L3 9.6 L9.3 8.8 Z"
}

function tone(figure) {
    return figure[0] === "+" ? up : figure[0] === "−" ? down : soft
}
