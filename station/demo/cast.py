"""Who the generated people are. The last three are the demo's strangers.

Colours and styles are a matter of taste. Proportions and voices come from a search that kept the
people apart under SFace and CAM++, so results on them say nothing of accuracy on real people.
"""

from station.demo.looks import Gaze, Looks, Relief, Shape
from station.demo.speech import Voice

# fmt: off
SHAPES = {
    #                 head                nose            mouth
    "Juniper":  Shape(-8,  4, -9, -4,  2, -9,  3,  6, -9, -4,  9,  5, -2,  2),
    "Basalt":   Shape( 7, -9,  0,  0,  1, -9,  3, -5, -8, -8,  5,  2, -1,  1),
    "Clover":   Shape(-5,  4, -6, -5,  1,  4,  6,  3,  3,  5, -4, -1,  1,  3),
    "Flint":    Shape(-9, -8, -3,  3,  2,  5,  9, -1, -9, -8, -9,  4, -1, -2),
    "Saffron":  Shape(-5, -6, -2, -3, -1,  7,  6,  4, -6, -1,  9,  7,  0,  1),
    "Cobalt":   Shape(-7, -4, -2, -2, -2, -4,  9,  7, -9,  5, -2,  2, -2,  3),
    "Nimbus":   Shape(-5,  4, -2,  1, -1, -9, -3,  3,  1,  6,  9, -5, -5,  4),
    "Tamarind": Shape(-8,  4, -2,  1, -1,  8,  9,  3, -9,  2,  5,  5, -2, -1),
    "Lotus":    Shape(-4,  4,  0,  2, -2,  9,  1,  9, -9, -6, -4,  6, -5,  1),
    "Quartz":   Shape(-2,  6,  2,  1,  0,  7,  9,  2, -7,  0,  2, -1, -2,  2),
    "Marigold": Shape(-7, -3, -2,  0, -1, -8,  6,  2, -3,  6, -6, -5, -4,  3),
    "Onyx":     Shape( 2, -4,  0,  1, -1,  6,  9,  7, -9,  0, -9,  2,  0, -1),
    "Zephyr":   Shape( 4, -8,  0, -6,  0, -3, -9,  3, -9, -3,  9,  5,  1,  3),
    "Sorrel":   Shape( 6, -6,  2,  0,  0, -7, -9, -3,  4, -2,  5,  0, -1,  1),
    "Thistle":  Shape(-9, -8, -2, -2, -1,  6,  4,  2,  0, -8, -6,  7, -1,  3),
}
GAZES = {
    #                eyes                        brows
    "Juniper":  Gaze(-7, -6, -2, -8, -6, -7,  3, -7,  4,  2,  5, -1,  7, -2),
    "Basalt":   Gaze( 7,  3,  2,  2, -6, -2,  6, -2, -4, -9,  5,  9,  8, -4),
    "Clover":   Gaze( 3, -6,  3, -7, -3, -3,  4, -7,  3,  0,  5,  9, -2, -3),
    "Flint":    Gaze(-7,  4,  6, -1, -6,  3,  3, -7, -4, -4,  3, -8,  2, -4),
    "Saffron":  Gaze( 7, -1,  4, -7,  7,  2,  2, -7, -5, -3,  2,  3, -3, -4),
    "Cobalt":   Gaze( 6, -6, -2, -8,  7,  0, -4, -7, -3, -1,  2, -9,  8,  0),
    "Nimbus":   Gaze(-5,  7,  4, -1,  2,  3,  5, -7,  1, -1,  5,  7, -8, -3),
    "Tamarind": Gaze( 6, -3,  1, -7, -1, -4, -4,  5, -3,  0,  3,  7,  3, -3),
    "Lotus":    Gaze(-7,  4,  1, -8,  7,  0,  4,  4, -8, -7, -2,  7, -5,  1),
    "Quartz":   Gaze(-2,  2, -3, -2, -5, -6, -7, -7,  9,  9,  5,  9, -9, -5),
    "Marigold": Gaze( 6,  7,  2, -7, -6, -5, -4,  7, -8,  3,  5,  5,  8,  0),
    "Onyx":     Gaze( 5,  0,  0,  0, -2, -2,  4, -7,  1,  9,  1,  9, -7,  1),
    "Zephyr":   Gaze( 7, -6,  3,  1, -6, -5,  8,  4, -8,  9,  5,  9, -5, -2),
    "Sorrel":   Gaze( 2,  6, -6, -4,  6,  5, -5,  2, -1,  1, -1, -9,  8, -2),
    "Thistle":  Gaze( 6,  3, -5, -6, -4, -2, -2, -2,  9,  9,  5,  9,  7, -3),
}
RELIEFS = {
    #                  brow        eyes            cheeks          mouth and jaw
    "Juniper":  Relief(-2,  5, -4,  5,  5, -5, -2, -4, -4,  7, -8, -2, -1,  4, -1),
    "Basalt":   Relief(-3, -6,  9,  4, -7,  6,  0, -3,  5, -2,  1, -1,  0,  1, -1),
    "Clover":   Relief(-4, -7,  3,  4,  5,  6, -5, -1,  2,  6, -7, -1,  0,  6, -3),
    "Flint":    Relief(-4, -9,  1,  2, -3,  5, -2,  5,  0, -8, -1, -2,  0,  9, -2),
    "Saffron":  Relief(-4,  8,  9,  4,  5, -8,  0, -9,  9,  6, -4,  1, -1, -2, -1),
    "Cobalt":   Relief( 3,  6, -4, -6, -6,  6,  8, -9, -5, -9,  1, -3,  2, -7,  3),
    "Nimbus":   Relief( 3,  1,  5,  1, -2, -1, -2,  3,  0,  2,  3, -6, -1, -2,  3),
    "Tamarind": Relief( 2, -4,  0,  6,  4, -4, -5,  5,  0,  1,  6, -3,  0,  2, -1),
    "Lotus":    Relief( 0,  0, -4, -7,  5,  5, -5, -1,  2,  9, -2, -3, -1, -4,  3),
    "Quartz":   Relief(-4, -6,  1,  6, -4, -8,  3, -9,  6, -7,  5, -2,  0,  0, -1),
    "Marigold": Relief( 4,  7,  9,  6, -4, -8, -2, -7,  9,  7, -4,  6,  1, -2,  1),
    "Onyx":     Relief(-2,  5,  7,  1,  5, -2, -2,  2,  1,  1, -3,  6,  0,  1,  0),
    "Zephyr":   Relief(-4,  4,  9,  5, -6, -8,  3,  3, -3, -8,  2,  2, -1, -3,  0),
    "Sorrel":   Relief( 4,  9, -4,  6, -9,  2, -5,  8,  5,  8,  2,  3,  0,  0, -1),
    "Thistle":  Relief(-3,  3,  6, -5, -4,  3, -5, -2, -8,  2, -1,  4, -1, -9,  5),
}
VOICES = {
    #                 pitch tract breath bright damping melody  rasp  pace accent timbre
    "Juniper":  Voice(241, 13.7,   0.0,   0.7,    1.6,   8.0,  0.0, 1.16,   940,   832),
    "Basalt":   Voice( 72, 15.6,   0.3,   0.3,    0.7,  -0.7,  0.1, 0.95,   566,   498),
    "Clover":   Voice(206, 13.6,   1.2,   0.1,    1.8,  -5.0,  0.1, 0.91,   893,   986),
    "Flint":    Voice(175, 17.6,   0.9,   0.1,    0.5,  -5.0,  1.0, 0.88,    32,   923),
    "Saffron":  Voice(275, 13.6,   1.1,   0.3,    0.5,  -3.5,  0.7, 1.01,   583,   887),
    "Cobalt":   Voice( 83, 18.1,   1.4,   0.5,    2.0,   1.1,  0.0, 0.99,   343,   362),
    "Nimbus":   Voice(215, 14.9,   0.0,   0.3,    1.0,   2.4,  0.0, 1.20,     6,   582),
    "Tamarind": Voice( 83, 18.3,   0.9,   1.0,    0.8,   1.8,  0.0, 1.01,    68,   256),
    "Lotus":    Voice(285, 15.1,   0.2,   0.0,    0.7,  -1.2,  0.4, 0.98,   146,   695),
    "Quartz":   Voice(108, 19.3,   0.7,   0.4,    1.0,   7.7,  0.1, 0.98,   458,   821),
    "Marigold": Voice(259, 15.3,   1.5,   0.4,    1.9,   8.0,  1.0, 1.16,   171,   324),
    "Onyx":     Voice(132, 19.4,   0.8,   0.0,    0.5,  -1.0,  0.6, 0.92,   473,   430),
    "Zephyr":   Voice(151, 13.6,   0.7,   0.2,    0.5,   8.0,  0.0, 1.14,   918,   464),
    "Sorrel":   Voice( 72, 18.1,   1.0,   0.0,    0.7,   6.9,  0.2, 0.90,   999,    13),
    "Thistle":  Voice(150, 17.7,   1.3,   0.0,    0.6,   6.6,  0.7, 1.00,   225,   140),
}


def _face(name: str) -> tuple[Shape, Gaze, Relief]:
    return SHAPES[name], GAZES[name], RELIEFS[name]


LOOKS = {
    #                 skin       iris       hair                garment                backdrop
    "Juniper":  Looks("#c98f68", "#5a3822", "waves", "#35211c", "scoop",    "#d9a03f", "#bcd8d4",
                      *_face("Juniper"), grin=True, lipstick="#b4534f"),
    "Basalt":   Looks("#8a583c", "#3d2517", "crop",  "#1d1819", "shirt",    "#6f9fcf", "#ecdcc4",
                      *_face("Basalt"), grin=True, beard="full"),
    "Clover":   Looks("#f4cfb6", "#5a8a5c", "long",  "#b2552b", "crew",     "#2f6f62", "#d5dfee",
                      *_face("Clover"), lipstick="#d6797a", freckles=True),
    "Flint":    Looks("#ebbf9f", "#55809f", "quiff", "#a3a1a3", "jacket",   "#35486b", "#cfe0cf",
                      *_face("Flint"), grin=True, glasses="square", lined=True),
    "Saffron":  Looks("#9a6444", "#3d2517", "afro",  "#231a1b", "scoop",    "#e2694f", "#cfe3e6",
                      *_face("Saffron"), grin=True, lipstick="#8e3c42", earrings="#e9bd5a"),
    "Cobalt":   Looks("#e5b98f", "#402a1c", "swept", "#1f1c22", "crew",     "#3b63b0", "#efdcd0",
                      *_face("Cobalt")),
    "Nimbus":   Looks("#f0c9b0", "#64869c", "pixie", "#c9c6cc", "rollneck", "#7b5a96", "#c6d8e4",
                      *_face("Nimbus"), lipstick="#c26672", glasses="round", rims="#8c3b4a",
                      lined=True),
    "Tamarind": Looks("#b57c54", "#47291a", "curls", "#261c1a", "crew",     "#5c8a5a", "#e6dcef",
                      *_face("Tamarind"), grin=True, beard="stubble"),
    "Lotus":    Looks("#efc8a4", "#3a2518", "bob",   "#201b22", "shirt",    "#d9808a", "#d3e4d6",
                      *_face("Lotus"), lipstick="#cf5f62"),
    "Quartz":   Looks("#f1c5a8", "#5f8a78", "quiff", "#8f5229", "shirt",    "#3f7a80", "#e9e0cc",
                      *_face("Quartz"), beard="full"),
    "Marigold": Looks("#b9805a", "#47291a", "bun",   "#2a1c1c", "jacket",   "#9c3f54", "#e9dfc9",
                      *_face("Marigold"), lipstick="#9c4448", earrings="#e9bd5a"),
    "Onyx":     Looks("#8b5a3e", "#38221a", "bald",  "#4a4542", "rollneck", "#c98a3c", "#c9d9ea",
                      *_face("Onyx"), grin=True, beard="full", glasses="round", rims="#d8b26a",
                      lined=True),
    "Zephyr":   Looks("#f3cdb3", "#5785ad", "waves", "#d7ad68", "jacket",   "#55708c", "#e8d5d8",
                      *_face("Zephyr"), grin=True, lipstick="#cf6f73"),
    "Sorrel":   Looks("#d6a078", "#6b4a26", "bald",  "#3a2a24", "crew",     "#8a4a3c", "#c9dedb",
                      *_face("Sorrel"), beard="full"),
    "Thistle":  Looks("#e7b896", "#6a5a34", "curls", "#6b432a", "shirt",    "#77739f", "#d9e3c9",
                      *_face("Thistle"), glasses="square", rims="#27404f"),
}
# fmt: on
