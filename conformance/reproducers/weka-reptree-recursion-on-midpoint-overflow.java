// The midpoint overflows to infinity, so every row goes one way and growth never ends.
// Not meant: REPTree.Tree.distribution (REPTree.java) counts the higher value on the high side of
// the cut that it returns.
import java.io.StringReader;
import weka.classifiers.trees.REPTree;
import weka.core.Instances;

class Reproducer {
  public static void main(String[] args) throws Exception {
    var data = new Instances(new StringReader("""
        @relation table
        @attribute x numeric
        @attribute y {a,b}
        @data
        1e308,a
        1e308,b
        1.5e308,b
        """));
    data.setClassIndex(1);
    var model = new REPTree();
    model.setOptions("-P -M 0 -V 0".split(" "));
    Object got;
    try {
      model.buildClassifier(data);
      got = model.distributionForInstance(data.lastInstance())[1];
    } catch (StackOverflowError error) {
      got = error;
    }
    System.out.println("expected P(b) = 1.0 for the last row, got " + got);
    System.exit(got.equals(1.0) ? 0 : 1);
  }
}
