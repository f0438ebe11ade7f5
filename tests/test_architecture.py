"""Structural rules that import-linter's contracts in pyproject.toml cannot express."""

from graphlib import TopologicalSorter

import grimp


def test_modules_have_no_import_cycle():
    # The graph includes the imports inside functions, where a cycle would raise no error.
    graph = grimp.build_graph("resource_db", cache_dir=None)
    dependencies = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    import_order = list(TopologicalSorter(dependencies).static_order())
    assert import_order.index("resource_db.errors") < import_order.index("resource_db.api")
