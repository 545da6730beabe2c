// Adapter for Weka's unpruned J48 and REPTree: `java -cp weka.jar Weka.java j48` (or `reptree`).
// `j48-default` is J48 as it ships, which prunes and raises subtrees.
// Weka is reached by reflection: its trees are private, and this file must compile without it in
// order to say how to install it.

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.beans.Expression;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

public class Weka {
  static final String J48_HELLO = """
      {"protocol": 1, "name": "weka-%1$s", "version": "%2$s",
       "profile": "weka-%1$s",
       "supports": ["missing", "discrete", "weights", "min_leaf_weight", "whole-limits-only",
         "probabilities", "tree"]}
      """;
  static final String REPTREE_HELLO = """
      {"protocol": 1, "name": "weka-%1$s", "version": "%2$s",
       "profile": "weka-%1$s",
       "supports": ["entropy", "squared_error", "missing", "discrete", "weights", "max_depth",
         "probabilities", "tree"]}
      """;

  public static void main(String[] args) throws Exception {
    if (args.length != 1 || !List.of("j48", "j48-default", "reptree").contains(args[0])) {
      quit("usage: java -cp weka.jar Weka.java j48|j48-default|reptree");
    }
    boolean j48 = args[0].startsWith("j48"), pruned = args[0].equals("j48-default");
    String greeting = (j48 ? J48_HELLO : REPTREE_HELLO).formatted(args[0], version());
    Object hello = new Json(greeting).read();
    var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      Object reply;
      try {
        Object request = new Json(line).read();
        reply = get(request, "op").equals("hello") ? hello : fit(request, j48, pruned);
      } catch (InvocationTargetException wrapper) {
        reply = Map.of("error", wrapper.getCause().toString());
      } catch (Exception error) {
        reply = Map.of("error", error.toString());
      }
      System.out.println(Json.write(reply));
      System.out.flush();
    }
  }

  static Object version() throws Exception {
    try {
      return Class.forName("weka.core.Version").getField("VERSION").get(null);
    } catch (ClassNotFoundException missing) {
      return quit("Weka is missing: install it with `apt install weka`, and give -cp its weka.jar");
    }
  }

  static Object quit(String message) {
    System.err.println(message);
    System.exit(2);
    return null;
  }

  static Object fit(Object request, boolean j48, boolean pruned) throws Exception {
    List<?> classes = list(request, "classes");  // Null if the request has targets.
    if (classes != null && classes.size() == 1) {
      return Map.of("refused", "Weka needs two declared classes or more");
    }
    Object model = make(j48 ? "weka.classifiers.trees.J48" : "weka.classifiers.trees.REPTree");
    if (j48) {
      double limit = option(request, "min_leaf_weight", 2);
      if (limit < 1 || limit != (int) limit) {
        return Map.of("refused", "J48's leaf limit is a whole number of 1 or more");
      }
      call(model, "setOptions", (Object) ((pruned ? "-M " : "-U -M ") + (int) limit).split(" "));
    } else {
      int depth = (int) option(request, "max_depth", -1);
      call(model, "setOptions", (Object) ("-P -M 0 -V 0 -L " + depth).split(" "));
    }
    call(model, "buildClassifier", instances(request, true));
    Object queries = instances(request, false);
    List<Object> answers = new ArrayList<>(), probabilities = new ArrayList<>();
    for (int i = 0; i < list(request, "queries").size(); i++) {
      Object query = call(queries, "instance", i);
      double code = (double) call(model, "classifyInstance", query);
      if (classes == null) answers.add(code);
      else answers.add(Double.isNaN(code) ? null : classes.get((int) code));
      probabilities.add(call(model, "distributionForInstance", query));
    }
    Object nodes = describe(field(model, j48 ? "m_root" : "m_Tree"), request, j48);
    if (classes == null) return Map.of("predictions", answers, "nodes", nodes);
    return Map.of("labels", answers, "probabilities", probabilities, "nodes", nodes);
  }

  // From the request to Weka, as ARFF text. Attributes, values and classes go by position.

  static Object instances(Object request, boolean training) throws Exception {
    List<?> attributes = list(request, "attributes"), classes = list(request, "classes");
    List<?> rows = list(request, training ? "rows" : "queries"), weights = list(request, "weights");
    var arff = new StringBuilder("@relation table\n");
    for (int j = 0; j < attributes.size(); j++) {
      arff.append("@attribute x" + j + " " + type(values(attributes.get(j))) + "\n");
    }
    arff.append("@attribute y " + type(classes) + "\n@data\n");
    for (int i = 0; i < rows.size(); i++) {
      for (int j = 0; j < attributes.size(); j++) {
        arff.append(cell(((List<?>) rows.get(i)).get(j), values(attributes.get(j))) + ",");
      }
      List<?> outcomes = list(request, classes == null ? "targets" : "labels");
      arff.append(cell(training ? outcomes.get(i) : null, classes));
      arff.append(training && weights != null ? ",{" + weights.get(i) + "}\n" : "\n");
    }
    Object data = make("weka.core.Instances", new StringReader(arff.toString()));
    call(data, "setClassIndex", attributes.size());
    return data;
  }

  /** The declared values of a discrete attribute, or null for a continuous one. */
  static List<?> values(Object attribute) {
    return get(attribute, "kind").equals("discrete") ? list(attribute, "values") : null;
  }

  static String type(List<?> values) {
    if (values == null) return "numeric";
    return IntStream.range(0, values.size()).mapToObj(i -> "v" + i).collect(joining(",", "{", "}"));
  }

  static String cell(Object value, List<?> values) {
    if (value == null) return "?";
    return values == null ? value.toString() : "v" + values.indexOf(value);
  }

  // From Weka to the reply.

  /** A leaf has no children. */
  record Node(double[] weights, int column, double threshold, Object[] children) {}

  static Node j48Node(Object tree) throws Exception {
    Object split = field(tree, "m_localModel");
    var weights = (double[]) field(field(split, "m_distribution"), "m_perClass");
    if ((boolean) field(tree, "m_isLeaf")) return new Node(weights, -1, 0, null);
    return new Node(weights, (int) field(split, "m_attIndex"),
        (double) field(split, "m_splitPoint"), (Object[]) field(tree, "m_sons"));
  }

  static Node repTreeNode(Object tree) throws Exception {
    return new Node((double[]) field(tree, "m_Distribution"), (int) field(tree, "m_Attribute"),
        (double) field(tree, "m_SplitPoint"), (Object[]) field(tree, "m_Successors"));
  }

  /** With targets, REPTree keeps a node's squared error and its weight in place of its classes'. */
  static Map<String, Object> contents(Node node, Object tree, Object request) throws Exception {
    if (list(request, "targets") == null) return Map.of("weights", node.weights());
    var mean = (double[]) field(tree, "m_ClassProbs");
    if (mean == null) return Map.of("weight", 0);
    return Map.of("weight", node.weights()[1], "prediction", mean[0]);
  }

  static List<Object> describe(Object root, Object request, boolean j48) throws Exception {
    List<Object> queue = new ArrayList<>(List.of(root)), nodes = new ArrayList<>();
    for (int i = 0; i < queue.size(); i++) {
      Node node = j48 ? j48Node(queue.get(i)) : repTreeNode(queue.get(i));
      var entry = new LinkedHashMap<String, Object>(contents(node, queue.get(i), request));
      nodes.add(entry);
      if (node.children() == null) continue;
      Object attribute = list(request, "attributes").get(node.column());
      entry.put("attribute", get(attribute, "name"));
      if (values(attribute) == null) entry.put("threshold", node.threshold());
      else entry.put("values", values(attribute).stream().map(value -> List.of(value)).toList());
      int first = queue.size();
      queue.addAll(Arrays.asList(node.children()));
      entry.put("children", IntStream.range(first, queue.size()).boxed().toList());
    }
    return nodes;
  }

  // Reflection.

  static Object make(String type, Object... arguments) throws Exception {
    return call(Class.forName(type), "new", arguments);
  }

  static Object call(Object target, String method, Object... arguments) throws Exception {
    return new Expression(target, method, arguments).getValue();
  }

  static Object field(Object target, String name) throws Exception {
    for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!field.getName().equals(name)) continue;
        field.setAccessible(true);
        return field.get(target);
      }
    }
    throw new NoSuchFieldException(name);
  }

  // JSON, which the standard library lacks.

  static Object get(Object object, String key) {
    return object == null ? null : ((Map<?, ?>) object).get(key);
  }

  static List<?> list(Object object, String key) {
    return (List<?>) get(object, key);
  }

  static double option(Object request, String name, double otherwise) {
    return get(get(request, "options"), name) instanceof Double value ? value : otherwise;
  }

  /** Reads well-formed JSON into maps, lists, strings and doubles, and writes it as ASCII. */
  static class Json {
    final String text;
    int at;

    Json(String text) {
      this.text = text;
    }

    Object read() {
      if (skip('"')) return string();
      if (skip('[')) {
        var items = new ArrayList<Object>();
        while (!skip(']')) items.add(read());
        return items;
      }
      if (skip('{')) {
        var members = new LinkedHashMap<Object, Object>();
        while (!skip('}')) members.put(read(), read());
        return members;
      }
      int start = at;
      while (",]} \t\r\n".indexOf(text.charAt(at)) < 0) at++;
      String word = text.substring(start, at);
      return switch (word) {
        case "null" -> null;
        case "true", "false" -> Boolean.valueOf(word);
        default -> Double.valueOf(word);
      };
    }

    /** Passes any separators, and then `wanted` if it comes next. */
    boolean skip(char wanted) {
      while (",: \t\r\n".indexOf(text.charAt(at)) >= 0) at++;
      if (text.charAt(at) != wanted) return false;
      at++;
      return true;
    }

    String string() {
      var result = new StringBuilder();
      for (char next; (next = text.charAt(at++)) != '"'; ) {
        result.append(next == '\\' ? escaped(text.charAt(at++)) : next);
      }
      return result.toString();
    }

    char escaped(char letter) {
      if (letter == 'u') return (char) Integer.parseInt(text.substring(at, at += 4), 16);
      return "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(letter));
    }

    static String write(Object value) {
      if (value instanceof Map<?, ?> map) {
        return map.keySet().stream().map(key -> write(key) + ":" + write(map.get(key)))
            .collect(joining(",", "{", "}"));
      }
      if (value instanceof List<?> items) {
        return items.stream().map(Json::write).collect(joining(",", "[", "]"));
      }
      if (value instanceof double[] numbers) return write(Arrays.stream(numbers).boxed().toList());
      if (value instanceof String string) {
        return string.chars().mapToObj(Json::character).collect(joining("", "\"", "\""));
      }
      if (value instanceof Double number && !Double.isFinite(number)) {
        return write(number.isNaN() ? "nan" : number > 0 ? "inf" : "-inf");
      }
      // A whole number goes without ".0", for readers that tell integers from floats.
      return String.valueOf(value).replaceFirst("\\.0$", "");
    }

    static String character(int code) {
      boolean plain = code >= ' ' && code <= '~' && code != '"' && code != '\\';
      return plain ? Character.toString(code) : "\\u%04x".formatted(code);
    }
  }
}
