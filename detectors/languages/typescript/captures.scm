(public_field_definition
  name: (_) @function.name value: [(arrow_function) (function_expression)] @function)
(abstract_class_declaration) @class
