import js from "@eslint/js";
import globals from "globals";

const parsesMarkup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "srcdoc"];

const prose = "/^(?!(Docket|Content|Bearer|Escape|Enter)\\b)[A-Z][a-z]+([ .…:]|$)/";

export default [
  { ignores: ["**/target/"] },
  js.configs.recommended,
  {
    rules: {
      curly: "error",
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["adapters/src/main/resources/dev/docket/internal/web/console/**"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...parsesMarkup.map((property) => ({ property, message: "Build nodes with h()." })),
      ],
      "no-restricted-globals": ["error", { name: "parseFloat", message: "Decimals stay strings." }],
      "no-restricted-syntax": [
        "error",
        {
          selector: `:matches(Literal[value=${prose}], TemplateElement[value.raw=${prose}]):not(CallExpression[callee.name="t"] > Literal)`,
          message: "Pass text through t().",
        },
      ],
    },
  },
  {
    files: ["ops/src/test/{console,client}/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
