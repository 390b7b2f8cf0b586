import org.mozilla.javascript.Context;
import org.mozilla.javascript.Scriptable;

/**
 * Runs JavaScript on Rhino, first in its interpreter and then compiled to classes that it defines at run time.
 * Usage: ScriptTree [scale]. The live tree and the work grow in proportion to the scale; ScriptTree.expected is for scale 1.
 */
public class ScriptTree {
    static final String SCRIPT = """
        var seed = 1;
        function next(n) { seed = seed * 48271 % 2147483647; return seed % n; }

        // A persistent search tree: every update copies a path and leaves the old one as garbage.
        function put(node, key, value) {
          if (!node) return {key: key, value: value, left: null, right: null};
          return {key: node.key, value: key === node.key ? value : node.value,
                  left: key < node.key ? put(node.left, key, value) : node.left,
                  right: key > node.key ? put(node.right, key, value) : node.right};
        }
        function* walk(node) {
          var stack = [];
          while (node || stack.length) {
            for (; node; node = node.left) stack.push(node);
            node = stack.pop();
            yield node;
            node = node.right;
          }
        }

        var tree = null, caught = 0;
        for (var i = 0; i < 20000 * scale; i++) {
          tree = put(tree, next(10000 * scale), {text: 'item-' + next(1e6).toString(36), tags: [i, i / 8]});
          if (i % 500 === 0) try { tree.missing.field; } catch (e) { caught += e instanceof TypeError; }
        }

        var size = 0, hash = 0, groups = new java.util.TreeMap();
        for (var node of walk(tree)) {
          var copy = JSON.parse(JSON.stringify(node.value));
          var text = copy.text.replace(/[aeiou]+|\\d{2}/g, match => match.toUpperCase() + match.length);
          hash = text.split('').reduce((h, c) => (h * 31 + c.charCodeAt(0)) | 0, hash ^ copy.tags[0]);
          groups.put(text.slice(7, 9), node.key);
          size++;
        }
        [size, 'nodes, hash', hash, 'groups', groups.size(), 'caught', caught].join(' ');
        """;

    public static void main(String[] args) {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        for (int optimization : new int[] {-1, 9}) {
            try (Context context = Context.enter()) {
                context.setLanguageVersion(Context.VERSION_ES6);
                context.setOptimizationLevel(optimization);
                Scriptable scope = context.initStandardObjects();
                scope.put("scale", scope, scale);
                Object result = context.evaluateString(scope, SCRIPT, "tree.js", 1, null);
                System.out.println((optimization < 0 ? "interpreted: " : "compiled: ") + Context.toString(result));
            }
        }
    }
}
