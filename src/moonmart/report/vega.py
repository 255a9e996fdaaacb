"""Vega, Vega-Lite and Vega-Embed as one script. Bundling takes over a second, so the result is kept."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from moonmart import files


def script(cache: Path) -> str:
    import altair

    vega_lite = ".".join(altair.SCHEMA_VERSION.removeprefix("v").split(".")[:2])
    kept = cache / f"vega-lite-{vega_lite}-{version('vl-convert-python')}.js"
    if not kept.exists():
        import vl_convert

        files.write_text(kept, vl_convert.javascript_bundle(vl_version=vega_lite))  # type: ignore[call-arg]
    return kept.read_text(encoding="utf-8")


@contextmanager
def bundling(cache: Path) -> Iterator[None]:
    """Make a workspace's first bundle beside other work. Whatever fails here fails again, aloud, in `script`."""
    with ThreadPoolExecutor(1) as pool:
        if not any(cache.glob("vega-lite-*.js")):
            pool.submit(script, cache)
        yield
