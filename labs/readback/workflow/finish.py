"""The end of every run, so that "nothing to be done" never stands in for an audit."""

import sys

from readback.audit.audit import audit
from readback.errors import MISSED_PREFIX, InputError
from readback.report.terminal import missed, summary
from readback.store.folder import RoundFolder
from readback.workflow.work import Work


def finish(work: Work) -> None:
    work.close()
    sealed = RoundFolder(work.sealed.root.resolve())
    verdict = audit(sealed.root)
    if verdict.findings:
        print(verdict, flush=True)
        raise InputError(
            "to rebuild this round from the store, move its folder away and run it again"
        )
    print(f"\n{summary(sealed)}\n\n{verdict}\nReport: {sealed.report}", flush=True)
    if limits := missed(sealed):
        sys.exit("\n".join(MISSED_PREFIX + each for each in limits))
