// Three rows that all have one target are split.
// Not meant: REPTree.Tree.buildTree (REPTree.java) makes a leaf where no split gains.
import java.io.StringReader;
import weka.classifiers.trees.REPTree;
import weka.core.Instances;

class Reproducer {
  public static void main(String[] args) throws Exception {
    var data = new Instances(new StringReader("""
        @relation table
        @attribute x numeric
        @attribute y numeric
        @data
        1,123456789.1
        2,123456789.1
        3,123456789.1
        """));
    data.setClassIndex(1);
    var model = new REPTree();
    model.setOptions("-P -M 0 -V 0".split(" "));
    model.buildClassifier(data);
    int got = model.numNodes();
    System.out.println("expected 1 node, got " + got);
    System.exit(got == 1 ? 0 : 1);
  }
}
