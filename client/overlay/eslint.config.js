// For all the JavaScript in the tree; paths are from its top.
import js from "@eslint/js";
import globals from "globals";

export default [
    js.configs.recommended,
    {
        rules: {
            "eqeqeq": "error",
            "no-var": "error",
            "prefer-const": "error",
        },
    },
    {
        files: ["client/overlay/page/**"],
        languageOptions: { globals: globals.browser },
        rules: {
            "max-len": ["error", 100],
            // Names come from players, so nothing may be parsed as markup.
            "no-restricted-properties": ["error", { property: "innerHTML" },
                { property: "insertAdjacentHTML" }, { object: "document", property: "write" }],
        },
    },
    { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
