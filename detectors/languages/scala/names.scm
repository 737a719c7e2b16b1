[(identifier) (type_identifier)] @reference

(import_declaration) @import
