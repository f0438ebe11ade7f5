"""Describes the public interface as plain data: API signatures, result fields and commands.

`python -m tests.released.interface` prints it. Each release saves that output as `interface.json`.
"""

import annotationlib
import dataclasses
import importlib
import inspect
import json
import pkgutil
import re
import sys

import typer

import resource_db
from resource_db.cli.root import app

ANNOTATION_FORMAT = annotationlib.Format.STRING


def list_commands(group=None, prefix=""):
    """Return each leaf command of the command line by its full name, such as `import corpus`."""
    group = group or typer.main.get_command(app)
    context = typer.Context(group)
    commands = {}
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if hasattr(command, "commands"):
            commands |= list_commands(command, prefix=f"{prefix}{name} ")
        else:
            commands[prefix + name] = command
    return commands


def list_functions():
    """Return the public functions and methods by name. Methods are prefixed with their class."""
    functions = {name: getattr(resource_db, name) for name in ("open", "upgrade", "fetch")}
    for owner in (resource_db.Database, resource_db.Reporter):
        for name, method in inspect.getmembers(owner, inspect.isfunction):
            if not name.startswith("_"):
                functions[f"{owner.__name__}.{name}"] = method
    return functions


def describe_signature(function):
    signature = inspect.signature(function, annotation_format=ANNOTATION_FORMAT)
    parameters = [
        {
            "name": parameter.name,
            "kind": parameter.kind.name,
            "default": None if parameter.default is parameter.empty else repr(parameter.default),
        }
        for parameter in signature.parameters.values()
        if parameter.name != "self"
    ]
    return {"parameters": parameters, "returns": signature.return_annotation}


def describe_command(command):
    arguments = [item.name for item in command.params if item.param_type_name == "argument"]
    options = [
        flag
        for item in command.params
        if item.param_type_name == "option"
        for flag in (*item.opts, *item.secondary_opts)
    ]
    return {"argument_count": len(arguments), "options": sorted(options)}


def find_record_types():
    """Return the package's dataclasses, as a list of classes for each name."""
    record_types = {}
    for module_info in pkgutil.walk_packages(resource_db.__path__, "resource_db."):
        if module_info.name.startswith(("resource_db.cli", "resource_db.migrations")):
            continue
        module = importlib.import_module(module_info.name)
        for name, value in vars(module).items():
            if dataclasses.is_dataclass(value) and value.__module__ == module.__name__:
                record_types.setdefault(name, []).append(value)
    return record_types


def describe_records(root_names):
    """Return the public attributes of the dataclasses in `root_names`, and of those they hold."""
    record_types = find_record_types()
    pending_names = list(root_names)
    attributes = {}
    while pending_names:
        name = pending_names.pop()
        if name in attributes or name not in record_types:
            continue
        record_type = record_types[name][0]
        field_names = [field.name for field in dataclasses.fields(record_type)]
        properties = inspect.getmembers(record_type, lambda member: isinstance(member, property))
        attributes[name] = field_names + [property_name for property_name, _ in properties]
        annotations = annotationlib.get_annotations(record_type, format=ANNOTATION_FORMAT)
        pending_names += re.findall(r"[A-Z]\w+", " ".join(annotations.values()))
    return dict(sorted(attributes.items()))


def describe_interface():
    functions = {name: describe_signature(function) for name, function in list_functions().items()}
    return_types = " ".join(function["returns"] for function in functions.values())
    return {
        "exports": sorted(resource_db.__all__),
        "functions": functions,
        "records": describe_records(["Scoring", "Choice", *re.findall(r"[A-Z]\w+", return_types)]),
        "commands": {name: describe_command(command) for name, command in list_commands().items()},
    }


def format_interface(interface):
    """Return JSON with one line for each function, record and command."""
    sections = []
    for section_name, section in interface.items():
        if isinstance(section, dict):
            lines = [f"{json.dumps(name)}: {json.dumps(value)}" for name, value in section.items()]
            body = "{\n" + ",\n".join(lines) + "\n}"
        else:
            body = json.dumps(section)
        sections.append(f"{json.dumps(section_name)}: {body}")
    return "{\n" + ",\n".join(sections) + "\n}\n"


if __name__ == "__main__":
    sys.stdout.write(format_interface(describe_interface()))
