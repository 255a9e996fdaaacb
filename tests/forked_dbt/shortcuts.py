"""Spares the forks work that dbt repeats or throws away. No result changes."""

import functools
import hashlib
import marshal
import threading

import parsedatetime
from dbt_common.clients.jinja import MacroFuzzEnvironment, MacroFuzzTemplate, NativeSandboxTemplate
from dbt_common.events.base_types import BaseEvent
from dbt_common.tests import enable_test_caching


def take(folder):
    enable_test_caching()
    share_compiled_templates(folder)
    fill_events_when_read()
    # A test's arguments look names up as a model does, and do not first copy every macro.
    NativeSandboxTemplate.new_context = MacroFuzzTemplate.new_context
    # The result of each statement would compile the same patterns for dates.
    parsedatetime.Constants = functools.cache(parsedatetime.Constants)


def share_compiled_templates(folder):
    """dbt compiles each model, test and value in each run. Here the first fork to compile a text saves the code."""
    compile_anew = MacroFuzzEnvironment.compile

    def compile_once(environment, source):
        saved = folder / hashlib.sha256(f"{type(environment)} {source}".encode()).hexdigest()
        if not saved.exists():
            draft = saved.with_suffix(f".{threading.get_native_id()}")
            draft.write_bytes(marshal.dumps(compile_anew(environment, source)))
            draft.replace(saved)
        return marshal.loads(saved.read_bytes())

    MacroFuzzEnvironment.compile = compile_once


def fill_events_when_read():
    """Most events are for the debug log, which moonmart does not keep."""
    fill = BaseEvent.__init__

    def remember(event, *arguments, **fields):
        vars(event)["given"] = arguments, fields

    def read(event, name):
        if "pb_msg" not in vars(event):
            arguments, fields = event.given
            fill(event, *arguments, **fields)
        return event.pb_msg if name == "pb_msg" else getattr(event.pb_msg, name)

    BaseEvent.__init__, BaseEvent.__getattr__ = remember, read
