"""The window. Each layer imports only those below it.

    shell    the main window, its side bar, banners and status bar
    pages    one package a page, and the kiosk
    panels   parts that several pages share
    session  the state of the open desk, in parts with one job each
    plots    charts and tables of scores
    widgets  buttons, dialogs and pictures, which know nothing of the session
    tasks    work off the GUI thread
    theme    colours, spacing and icons

The rules are in `station.app`. Nothing here touches the gallery.
"""
