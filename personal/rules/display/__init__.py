"""How a sender's text is displayed. Pages and the wording check share `parsing`, so they see the same words.

`style` says how a text is to be read, `parsing` reads it into tokens, and `html` writes those for a page.
`words` serves labels and watch terms, and `characters` deals with what has no shape of its own.
"""
