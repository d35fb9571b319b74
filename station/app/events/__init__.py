"""Telling other systems of decisions and corrections. docs/events.md gives the rules.

`dispatch` puts each event into the gallery's outbox, and a `sender` for each receiver takes it from
there to a transport: `webhook`, `mqtt`, or a Python callback.
"""
