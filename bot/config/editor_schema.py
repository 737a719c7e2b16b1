"""The JSON Schema for editors, generated from the keys and the catalogue."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from bot.config.schema import MATCHERS, CustomRuleKeys, FileKeys


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        """Any optional key may be left blank. Its description gives the default."""
        inner = self.generate_inner(schema["schema"])
        forms = inner.get("anyOf", [inner])
        blank = {"type": "null"}
        return {"anyOf": forms if blank in forms else [*forms, blank]}

    def function_before_schema(
        self, schema: core_schema.BeforeValidatorFunctionSchema
    ) -> JsonSchemaValue:
        inner = self.generate_inner(schema["schema"])
        return {"anyOf": [inner, inner["items"]]} if "items" in inner else inner


def editor_schema() -> dict[str, Any]:
    from detectors.rules import fact_kinds, rules

    schema = FileKeys.model_json_schema(schema_generator=_Generator)
    definitions = schema["$defs"]
    keys = schema["properties"]["rules"]["anyOf"][0]
    definitions["RuleSetting"] = keys["additionalProperties"]
    setting = keys["additionalProperties"] = {"$ref": "#/$defs/RuleSetting"}
    keys["properties"] = {
        rule.id: setting | {"description": rule.question} for rule in rules().values()
    } | {kind.id: setting | {"description": kind.summary} for kind in fact_kinds().values()}
    _describe_custom_rule(definitions[CustomRuleKeys.__name__])
    return {"$schema": _Generator.schema_dialect} | schema | {"title": "hunkwise configuration"}


def _describe_custom_rule(custom: dict[str, Any]) -> None:
    """Add what pydantic leaves out: the other spellings, and that one matcher is needed."""
    spellings = CustomRuleKeys.spellings()
    for spelling, name in spellings.items():
        alias = {"$ref": f"#/$defs/{CustomRuleKeys.__name__}/properties/{name}"}
        custom["properties"].setdefault(spelling, alias)
    custom["title"] = "Custom rule"
    custom["allOf"] = [
        {"oneOf": [{"required": [key]} for key, name in spellings.items() if name in names]}
        for names in (*([name] for name in custom.pop("required")), MATCHERS)
    ]
