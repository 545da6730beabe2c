// Weights are moved across the cut by subtraction, whose residue stays as a negative probability.
// Intent is unclear: REPTree.Tree.distribution (REPTree.java) says nothing of rounding.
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
        1,b,{0.7}
        2,b,{0.1}
        3,a,{0.1}
        """));
    data.setClassIndex(1);
    var model = new REPTree();
    model.setOptions("-P -M 0 -V 0".split(" "));
    model.buildClassifier(data);
    double got = model.distributionForInstance(data.lastInstance())[1];
    System.out.println("expected P(b) = 0 for the last row, got " + got);
    System.exit(got < 0 ? 1 : 0);
  }
}
