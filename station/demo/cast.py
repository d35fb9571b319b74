"""Who the generated people are. The last three are the demo's strangers.

Colours and styles were chosen by eye. Proportions and voices come from a search that kept the
people apart under SFace and CAM++, so they say nothing about accuracy on real people.
"""

from station.demo.looks import Features, Looks
from station.demo.speech import Voice

# fmt: off
FEATURES = {
    #            head           eyes                brows               nose      mouth     relief
    "Juniper":  (  0,   7,  -6,   7,  -3,  -1,   5,  -1,   1,  -8,   4,   1,  -3,   5,  -3,  -1),
    "Basalt":   ( -6,  -2,  -5,  -4,   4,  -4,   0,   8,   7,   4,   1,  -4,  -5,   8,   0,  -6),
    "Clover":   (  2,   4,   2,   7,  -7,   0,  -1,  -7,   2,   6,   1,  -4,   5,   0,   0,   4),
    "Flint":    ( -6,   5,   3,   5,  -5,   5,  -5,  -7,   6,   6,   6,   0,  -4,  -8,   2,   4),
    "Saffron":  (  5,  -3,  -5,   2,   5,   7,  -6,   0,   6,  -1,   1,  -8,   3,   7,   5,   6),
    "Cobalt":   (  3,  -4,   4,  -5,   5,  -7,   5,  -5,  -2,  -3,   3,  -5,  -2,  -8,  -4,  -1),
    "Nimbus":   ( -6,   2,  -2,   4,   2,  -1,   6,   2,   5,  -3,   1,  -5,   8,  -4,  -4,  -7),
    "Tamarind": ( -4,   4,   3,  -6,  -2,  -1,   3,  -1,   1,   5,   4,  -2,  -1,  -2,  -6,  -5),
    "Lotus":    ( -3,  -3,  -3,   1,   8,   4,   5,   4,   2,   7,   3,   0,  -7,   0,  -5,  -6),
    "Quartz":   (  0,   5,  -3,   4,   0,  -6,   7,  -2,  -3,   6,  -6,   4,  -5,  -2,  -4,   5),
    "Marigold": ( -2,   8,   2,   3,   0,  -3,  -2,   7,  -5,   8,   4,  -2,   2,  -2,  -2,   0),
    "Onyx":     ( -8,   0,   8,  -3,   4,  -1,  -5,   6,  -8,  -3,   8,  -4,   6,   2,   5,   2),
    "Zephyr":   ( -2,   4,  -8,  -1,  -2,   0,  -6,  -4,   1,  -2,   5,   2,   6,   4,   2,  -3),
    "Sorrel":   (  5,  -4,  -7,   7,   1,   4,   0,   2,  -7,  -5,   3,   1,  -5,   7,  -6,   0),
    "Thistle":  ( -6,   3,  -4,  -6,  -7,  -5,  -5,   1,  -1,   7,   7,   5,   3,   6,   7,  -8),
}
"""In tenths, in the order of `Features`."""

VOICES = {
    #               pitch tract breath bright damping melody accent
    "Juniper":  Voice(177, 14.7,   0.1,   0.6,    0.9,  -0.6,     0),
    "Basalt":   Voice(107, 16.6,   0.7,   0.7,    1.2,  -2.7,     1),
    "Clover":   Voice(210, 15.4,   0.2,   0.4,    0.7,  -2.3,     2),
    "Flint":    Voice(101, 17.4,   0.5,   0.9,    1.0,  -2.8,     3),
    "Saffron":  Voice(252, 14.1,   0.1,   1.0,    1.4,   0.0,     4),
    "Cobalt":   Voice( 95, 17.3,   0.3,   0.9,    1.1,  -2.3,     5),
    "Nimbus":   Voice(262, 15.2,   0.1,   0.1,    1.1,  -2.2,     6),
    "Tamarind": Voice(132, 18.0,   0.0,   0.8,    1.4,   5.2,     7),
    "Lotus":    Voice(235, 15.4,   0.2,   0.0,    0.8,   5.7,     8),
    "Quartz":   Voice(133, 18.9,   0.3,   0.8,    0.8,  -1.5,     9),
    "Marigold": Voice(194, 15.1,   0.6,   0.5,    1.1,   2.2,    10),
    "Onyx":     Voice(157, 17.5,   0.8,   0.1,    1.0,   2.0,    11),
    "Zephyr":   Voice(230, 14.5,   0.4,   0.9,    1.3,   2.3,    12),
    "Sorrel":   Voice( 90, 16.4,   0.2,   0.1,    1.6,  -3.0,    13),
    "Thistle":  Voice(112, 16.5,   0.6,   0.0,    0.8,  -2.3,    14),
}


def _features(name: str) -> Features:
    return Features(*(tenths / 10 for tenths in FEATURES[name]))


LOOKS = {
    #                 skin       iris       hair                garment                backdrop
    "Juniper":  Looks("#c98f68", "#5a3822", "waves", "#35211c", "scoop",    "#d9a03f", "#bcd8d4",
                      _features("Juniper"), lipstick="#b4534f"),
    "Basalt":   Looks("#8a583c", "#3d2517", "crop",  "#1d1819", "shirt",    "#6f9fcf", "#ecdcc4",
                      _features("Basalt"), beard="full"),
    "Clover":   Looks("#f4cfb6", "#5a8a5c", "long",  "#b2552b", "crew",     "#2f6f62", "#d5dfee",
                      _features("Clover"), lipstick="#d6797a", freckles=True),
    "Flint":    Looks("#ebbf9f", "#55809f", "quiff", "#b9b7b6", "jacket",   "#35486b", "#cfe0cf",
                      _features("Flint"), glasses="square", lined=True),
    "Saffron":  Looks("#9a6444", "#3d2517", "afro",  "#231a1b", "scoop",    "#e2694f", "#cfe3e6",
                      _features("Saffron"), lipstick="#8e3c42", earrings="#e9bd5a"),
    "Cobalt":   Looks("#e5b98f", "#402a1c", "quiff", "#1f1c22", "crew",     "#3b63b0", "#efdcd0",
                      _features("Cobalt")),
    "Nimbus":   Looks("#f0c9b0", "#64869c", "pixie", "#d6d3d6", "rollneck", "#7b5a96", "#c6d8e4",
                      _features("Nimbus"), lipstick="#c26672", glasses="round", rims="#8c3b4a",
                      lined=True),
    "Tamarind": Looks("#b57c54", "#47291a", "curls", "#261c1a", "crew",     "#5c8a5a", "#e6dcef",
                      _features("Tamarind"), beard="stubble"),
    "Lotus":    Looks("#efc8a4", "#3a2518", "bob",   "#201b22", "shirt",    "#d9808a", "#d3e4d6",
                      _features("Lotus"), lipstick="#cf5f62"),
    "Quartz":   Looks("#f1c5a8", "#5f8a78", "quiff", "#a8622f", "shirt",    "#3f7a80", "#e9e0cc",
                      _features("Quartz"), beard="full"),
    "Marigold": Looks("#b9805a", "#47291a", "bun",   "#2a1c1c", "jacket",   "#9c3f54", "#e9dfc9",
                      _features("Marigold"), lipstick="#9c4448", earrings="#e9bd5a"),
    "Onyx":     Looks("#7b4d35", "#38221a", "bald",  "#b5b0ad", "rollneck", "#c98a3c", "#c9d9ea",
                      _features("Onyx"), beard="goatee", glasses="round", rims="#d8b26a",
                      lined=True),
    "Zephyr":   Looks("#f3cdb3", "#5785ad", "waves", "#d7ad68", "jacket",   "#55708c", "#e8d5d8",
                      _features("Zephyr"), lipstick="#cf6f73"),
    "Sorrel":   Looks("#d6a078", "#6b4a26", "bald",  "#3a2a24", "crew",     "#8a4a3c", "#c9dedb",
                      _features("Sorrel"), beard="full"),
    "Thistle":  Looks("#e7b896", "#6a5a34", "curls", "#6b432a", "shirt",    "#77739f", "#d9e3c9",
                      _features("Thistle"), glasses="square", rims="#27404f"),
}
# fmt: on
