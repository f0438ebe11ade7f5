"""Links for the names that a "Did you mean" error suggests."""

from flask import request, url_for

from ..errors import NotFoundError


def build_suggestion_links(error: NotFoundError) -> dict[str, str]:
    """Map each suggestion to this page with the name corrected, or else to a search for it."""
    if request.method != "GET" or not request.endpoint:
        return {}
    # A leading underscore would make a query parameter one of `url_for`'s own.
    parameters = {name: value for name, value in request.args.items() if not name.startswith("_")}
    parameters |= request.view_args or {}
    for name, value in parameters.items():
        if f"'{value}'" in str(error):
            return {
                suggestion: url_for(request.endpoint, **(parameters | {name: suggestion}))  # type: ignore[arg-type]
                for suggestion in error.suggestions
            }
    return {suggestion: url_for("home.search", q=suggestion) for suggestion in error.suggestions}
