import QtQuick
import "theme.js" as Theme

Page {
    title: "News"
    corner: Label { objectName: "date"; x: -width; y: 16; text: root.view.date; color: Theme.soft }

    Heading { text: "Under pressure"; visible: falling.visible }
    Quotes { id: falling; stocks: root.view.falling }
    // Each section starts with its own title. The banner is the title of the risers.
    Card {
        height: 84; visible: rising.visible
        gradient: Gradient {
            orientation: Gradient.Horizontal
            GradientStop { position: 0; color: Theme.up } GradientStop { position: 1; color: "#6EC8FF" }
        }
        Icon { x: 22; y: 26; name: "bolt"; size: 32; filled: true; colour: Theme.ink }
        Label { kind: "Heading"; objectName: "banner"; x: 72; y: 19; text: "Rally alert"; size: 19; strong: true; color: Theme.ink }
        Label { x: 72; y: 46; text: "Buyers are piling into these stocks"; size: 14; color: Theme.ink }
    }
    Quotes { id: rising; stocks: root.view.rising }
    Heading { text: "From the desk" }
    Repeater {
        model: [
            ["Why patience beats panic", "One red day says little about a company. Look at six weeks before you sell."],
            ["Don’t bet it all on rockets", "Young companies swing the hardest. Mix in something dull and sleep well."]
        ]
        Card {
            height: 104
            Label { x: 20; y: 18; text: modelData[0]; size: 16; strong: true }
            Label { x: 20; y: 45; width: 360; wrapMode: Text.Wrap; lineHeight: 1.15; text: modelData[1]; size: 14; color: Theme.soft }
        }
    }
}
