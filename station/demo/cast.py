"""Who the generated people are. The last three are the demo's strangers.

Colours and styles are a matter of taste. Proportions and voices come from a search that kept the
people apart under the recognizers, so results on them say nothing of accuracy on real people.
"""

from station.demo.looks import Gaze, Looks, Relief, Shape
from station.demo.speech import Voice

# fmt: off
SHAPES = {
    #                 head                nose            mouth
    "Juniper":  Shape(-7,  6, -9, -6,  1, -3,  5,  9, -9,  5,  7,  6, -2,  2),
    "Basalt":   Shape( 3,  0,  1, -2,  0, -3,  3, -9, -9, -3,  7,  1,  0,  1),
    "Clover":   Shape(-7,  6, -3, -7,  0,  7,  6,  9,  6,  6,  7,  6,  2,  4),
    "Flint":    Shape(-6, -5, -9,  3,  2, -5,  7, -3, -9, -2,  0,  1,  3,  0),
    "Saffron":  Shape(-5, -6, -3, -4, -1, -5,  6,  3, -2,  0,  7,  5,  1,  2),
    "Cobalt":   Shape(-7,  0, -4, -4, -2, -1,  7,  9, -9,  6,  0,  5, -2,  9),
    "Nimbus":   Shape(-7,  6, -3,  1, -1, -6, -6, -2,  6,  6,  7, -7, -8,  7),
    "Tamarind": Shape(-7, -4, -5,  0, -1,  3,  7,  4, -9, -3, -1,  4, -1, -1),
    "Lotus":    Shape(-7,  4,  0,  1, -1,  7,  6,  9, -9, -2, -6,  7, -4, -2),
    "Quartz":   Shape( 6, -3,  2,  0,  0, -1,  7,  5, -9, -1, -5, -1, -3,  1),
    "Marigold": Shape(-7,  0, -1, -1, -1, -6,  4, -3, -7,  6,  4, -8, -7,  4),
    "Onyx":     Shape(-6,  2, -1, -3, -1,  7,  7,  9, -9,  6, -1,  0,  1, -1),
    "Zephyr":   Shape( 2, -6, -3, -8,  2, -6, -6,  9, -9, -3,  5,  7,  3,  8),
    "Sorrel":   Shape( 4, -2,  3,  0,  0, -2, -4, -3,  9, -2, -2, -3, -2,  1),
    "Thistle":  Shape(-7, -6,  1, -2, -1,  7,  7,  8, -2, -3, -6,  7, -3,  7),
}
GAZES = {
    #                eyes                        brows
    "Juniper":  Gaze(-2, -3,  2, -8, -6, -7, -5, -5,  4,  5,  6, -3,  8, -1),
    "Basalt":   Gaze( 5,  2,  4,  2, -6, -1,  7, -5, -4, -6,  5,  9,  8,  0),
    "Clover":   Gaze( 4, -3,  6, -8, -3, -5,  3, -5,  4, -6,  5,  9, -5, -1),
    "Flint":    Gaze( 0,  2,  4,  6, -6,  1,  5, -1, -3, -5,  2, -3,  1, -1),
    "Saffron":  Gaze( 5,  4,  3, -8,  7,  7,  4, -5, -4,  0,  4,  6, -5, -1),
    "Cobalt":   Gaze( 1, -3, -1, -8,  7,  0, -7, -5, -4,  1,  3, -9,  8,  8),
    "Nimbus":   Gaze(-5,  6, -1, -8,  1,  1,  4, -5, -2,  6,  5,  9, -5, -1),
    "Tamarind": Gaze( 5,  3, -2, -8,  5, -7, -9,  5, -4,  3,  5,  9,  6, -1),
    "Lotus":    Gaze(-5,  9, -1, -8,  7,  3, -2,  5, -4, -6, -1,  6, -5, -1),
    "Quartz":   Gaze(-5,  2, -2, -3, -1, -7, -4, -5,  9,  6,  5,  9, -5, -1),
    "Marigold": Gaze( 5, -3,  2, -8, -3, -7,  3,  2, -4,  3,  5,  9,  6,  1),
    "Onyx":     Gaze( 5,  2,  0,  0, -6, -7,  6, -5, -4, -1,  2,  9,  0, -1),
    "Zephyr":   Gaze( 5, -3, -1,  0, -6, -7,  8,  5, -4,  5,  6,  9, -5, -1),
    "Sorrel":   Gaze( 4,  1,  2, -6,  7,  7, -2,  5,  9, -1,  2, -7,  5, -1),
    "Thistle":  Gaze( 5,  9, -2, -8, -6, -7,  2, -5, -4,  6,  5,  9,  8, -1),
}
RELIEFS = {
    #                  brow        eyes            cheeks          mouth and jaw
    "Juniper":  Relief(-2,  5,  0,  6,  5, -5, -2, -6, -2,  8, -9, -2, -1, -4,  0),
    "Basalt":   Relief(-4, -5,  9,  0, -3,  6, -3, -6,  9, -2,  2,  0,  0,  0, -1),
    "Clover":   Relief(-4, -9,  2,  2,  5,  6, -3, -2,  2,  5, -9, -5,  2,  2, -3),
    "Flint":    Relief(-4, -9,  0,  0, -6,  4, -3,  7,  3, -9, -6, -3,  0,  9, -7),
    "Saffron":  Relief(-4,  7,  8,  6,  5, -5,  9, -5,  9,  8, -3,  2, -1, -4, -2),
    "Cobalt":   Relief( 5,  6, -4, -6, -6,  6,  9, -4, -6, -9, -4, -5,  1, -8,  3),
    "Nimbus":   Relief( 2,  0,  5, -1, -2,  2, -3,  3,  2,  6,  5, -5, -1, -3,  4),
    "Tamarind": Relief( 5, -7, -4,  6,  3, -5, -2,  4,  7, -1,  4, -2, -2,  3,  0),
    "Lotus":    Relief( 0,  0, -4, -6,  5,  6, -3, -6,  4,  9, -1, -5, -1,  6, -1),
    "Quartz":   Relief(-2, -9,  4,  6, -2, -5,  1, -6,  7, -8,  3, -2,  0,  0,  0),
    "Marigold": Relief( 8,  7,  9,  6, -6, -4, -3, -6,  9,  2, -4,  7, -1,  7, -2),
    "Onyx":     Relief( 9,  8,  9,  3,  5,  0, -3,  7, -7,  9, -3,  9,  1,  0,  0),
    "Zephyr":   Relief(-4,  8,  9,  5, -6, -5,  4,  4, -4, -6,  2,  3, -1, -1, -2),
    "Sorrel":   Relief( 1,  9, -4,  6, -4,  6, -3,  6,  7,  8,  1,  3,  0,  0,  0),
    "Thistle":  Relief(-4,  5,  9, -5, -6,  6, -3, -2, -7,  9, -8,  4,  0, -9,  6),
}
VOICES = {
    #                 pitch tract breath bright damping melody  rasp  pace accent timbre
    "Juniper":  Voice(187, 13.6,   0.0,   0.7,    1.6,   8.0,  0.0, 1.16,   940,   832),
    "Basalt":   Voice( 73, 15.7,   0.1,   0.0,    0.7,   0.2,  0.1, 1.01,   566,   469),
    "Clover":   Voice(232, 13.6,   1.2,   0.2,    1.6,  -5.0,  0.0, 1.17,   893,   986),
    "Flint":    Voice(147, 17.4,   0.5,   0.1,    0.5,  -5.0,  0.8, 1.01,    32,   923),
    "Saffron":  Voice(204, 13.6,   1.4,   0.2,    0.5,  -4.4,  0.7, 1.04,   583,   887),
    "Cobalt":   Voice( 83, 18.5,   0.3,   0.1,    2.0,  -2.3,  0.0, 0.91,   889,   737),
    "Nimbus":   Voice(214, 15.4,   0.0,   0.2,    1.4,   0.3,  0.0, 1.18,     6,   582),
    "Tamarind": Voice( 80, 17.6,   1.1,   0.0,    0.8,  -0.1,  0.0, 1.10,   448,   203),
    "Lotus":    Voice(288, 15.1,   0.8,   0.0,    0.7,  -1.7,  0.4, 0.98,   146,   695),
    "Quartz":   Voice(108, 18.4,   1.0,   0.6,    0.8,   7.7,  0.1, 1.05,   267,   821),
    "Marigold": Voice(262, 15.6,   0.7,   0.4,    2.0,   8.0,  1.0, 1.20,   911,   324),
    "Onyx":     Voice(132, 19.6,   1.0,   0.0,    1.0,  -5.0,  1.0, 1.19,   473,   430),
    "Zephyr":   Voice(151, 13.6,   0.7,   0.0,    0.5,   8.0,  0.0, 1.12,   963,   464),
    "Sorrel":   Voice( 72, 16.0,   1.4,   1.0,    0.5,   8.0,  0.4, 0.88,   999,    13),
    "Thistle":  Voice(175, 19.5,   1.4,   0.0,    0.5,  -5.0,  0.1, 1.20,   225,   717),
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
    "Flint":    Looks("#ebbf9f", "#55809f", "quiff", "#838187", "jacket",   "#35486b", "#cfe0cf",
                      *_face("Flint"), grin=True, glasses="square", rims="#66707e", lined=True),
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
    "Onyx":     Looks("#94603f", "#38221a", "bald",  "#544945", "rollneck", "#c98a3c", "#c9d9ea",
                      *_face("Onyx"), grin=True, beard="full", glasses="round", rims="#2a2024",
                      lined=True),
    "Zephyr":   Looks("#f3cdb3", "#5785ad", "waves", "#d3a363", "jacket",   "#55708c", "#e8d5d8",
                      *_face("Zephyr"), grin=True, lipstick="#cf6f73"),
    "Sorrel":   Looks("#d6a078", "#6b4a26", "bald",  "#3a2a24", "crew",     "#8a4a3c", "#c9dedb",
                      *_face("Sorrel"), beard="stubble"),
    "Thistle":  Looks("#e7b896", "#6a5a34", "curls", "#6b432a", "shirt",    "#77739f", "#d9e3c9",
                      *_face("Thistle"), glasses="square", rims="#35566b"),
}
# fmt: on
