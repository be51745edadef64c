import type { parse } from '@babel/parser';

type Program = ReturnType<typeof parse>['program'];
type Statement = Program['body'][number];
type Expression = Extract<Statement, { type: 'ExpressionStatement' }>['expression'];
export type ObjectNode = Extract<Expression, { type: 'ObjectExpression' }>;
export type ArrayNode = Extract<Expression, { type: 'ArrayExpression' }>;
type Property = Extract<ObjectNode['properties'][number], { type: 'ObjectProperty' }>;
type Node = Expression | Property['value'] | Statement;

/** A config file's syntax tree, with helpers that follow constants without running the file. */
export interface ConfigTree {
  /** The syntax node of the object literal that the config file exports. */
  root: ObjectNode;
  /** Follows constants, type casts and `defineConfig` to the underlying expression. */
  resolve(node: Node): Node;
  /** Finds an object's effective property, including one that comes from spreading a constant. */
  propertyOf(object: ObjectNode, name: string): Property | undefined;
}

/** Parses a config file. Undefined if it does not export an object literal. */
export async function parseConfig(source: string): Promise<ConfigTree | undefined> {
  const statements = await statementsOf(source);
  const constants = new Map<string, Node>();
  for (const statement of statements) {
    const declaration = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
    if (declaration?.type !== 'VariableDeclaration') continue;
    for (const { id, init } of declaration.declarations)
      if (id.type === 'Identifier' && init) constants.set(id.name, init);
  }

  const resolve = (start: Node): Node => {
    // Iterating over a Set also visits the entries added meanwhile. It stops at a repeated node, so circular constants
    // cannot loop.
    const chain = new Set([start]);
    for (const node of chain)
      chain.add((node.type === 'Identifier' ? constants.get(node.name) : innerOf(node)) ?? node);
    return [...chain].at(-1) ?? start;
  };
  const propertyOf: ConfigTree['propertyOf'] = (object, name) => {
    for (const property of object.properties.toReversed()) {
      if (property.type === 'ObjectProperty' && nameOf(property) === name) return property;
      const spread = property.type === 'SpreadElement' ? resolve(property.argument) : undefined;
      const brought = spread?.type === 'ObjectExpression' && propertyOf(spread, name);
      if (brought) return brought;
    }
    return undefined;
  };
  const exported = statements.map(exportOf).find(Boolean);
  const root = exported && resolve(exported);
  return root?.type === 'ObjectExpression' ? { root, resolve, propertyOf } : undefined;
}

async function statementsOf(source: string): Promise<Statement[]> {
  const { parse } = await import('@babel/parser');
  try {
    return parse(source, { sourceType: 'module', plugins: ['typescript'], createParenthesizedExpressions: true })
      .program.body;
  } catch {
    return [];
  }
}

function exportOf(statement: Statement): Node | undefined {
  if (statement.type === 'ExportDefaultDeclaration') return statement.declaration;
  if (statement.type === 'ExportNamedDeclaration' && !statement.source) {
    const named = statement.specifiers.find(
      ({ exported }) => exported.type === 'Identifier' && exported.name === 'default',
    );
    return named?.type === 'ExportSpecifier' ? named.local : undefined;
  }
  const assignment = statement.type === 'ExpressionStatement' ? statement.expression : undefined;
  const isExport = assignment?.type === 'AssignmentExpression' && dottedName(assignment.left) === 'module.exports';
  return isExport ? assignment.right : undefined;
}

function innerOf(node: Node): Node | undefined {
  switch (node.type) {
    case 'ParenthesizedExpression':
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSTypeAssertion':
      return node.expression;
    case 'CallExpression':
      return /^(defineConfig|Object\.freeze)$/.test(dottedName(node.callee)) ? (node.arguments[0] as Node) : undefined;
    default:
      return undefined;
  }
}

function dottedName(node: { type: string }): string {
  const known = node as Node;
  if (known.type === 'Identifier') return known.name;
  return known.type === 'MemberExpression' ? `${dottedName(known.object)}.${dottedName(known.property)}` : '';
}

function nameOf({ key, computed }: Property): string | undefined {
  if (key.type === 'StringLiteral' || key.type === 'NumericLiteral') return `${key.value}`;
  return key.type === 'Identifier' && !computed ? key.name : undefined;
}
