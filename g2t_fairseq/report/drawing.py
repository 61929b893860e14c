"""The script and the style that draw a graph in a web page."""

from importlib.resources import files


def drawing_html() -> str:
    """A <style> and a <script> element that give a page `drawGraph` (templates/drawing.js)."""
    style, layout, script = (
        (files("g2t_fairseq.report") / "templates" / name).read_text("utf-8")
        for name in ("drawing.css", "dagre.min.js", "drawing.js")
    )
    return f"<style>{style}</style>\n<script>{layout}</script>\n<script>{script}</script>"
