// The engine makes a module of each WIT import. Each gets its type where it is imported.

declare module "paddock:service/*";
declare module "wasi:*";
