// A single row of weight 1e12 is split, on an attribute whose value it lacks.
// Not meant: REPTree.Tree.buildTree (REPTree.java) makes a leaf where no split gains.
import java.io.StringReader;
import weka.classifiers.trees.REPTree;
import weka.core.Instances;

class Reproducer {
  public static void main(String[] args) throws Exception {
    var data = new Instances(new StringReader("""
        @relation table
        @attribute x {p,q,r,s,t}
        @attribute y numeric
        @data
        ?,-1.75,{1e12}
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
